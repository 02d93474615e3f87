sources += files('isa.c')
