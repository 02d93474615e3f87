/* Runs a fuzz target on each file that the patterns match. */
#include "target.h"

#include <glob.h>

int main(int argc, char **argv)
{
    static uint8_t bytes[1 << 20];
    for (int i = 1; i < argc; i++) {
        glob_t found;
        expect(glob(argv[i], 0, NULL, &found) == 0, "there are inputs to replay");
        for (size_t j = 0; j < found.gl_pathc; j++) {
            FILE *file = fopen(found.gl_pathv[j], "rb");
            expect(file != NULL, "each input opens");
            const size_t length = fread(bytes, 1, sizeof bytes, file);
            fclose(file);
            fprintf(stderr, "%s\n", found.gl_pathv[j]);
            LLVMFuzzerTestOneInput(bytes, length);
        }
        globfree(&found);
    }
    return 0;
}
