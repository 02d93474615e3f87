sources += files('archive.c', 'fields.c', 'replace.c', 'store.c')
