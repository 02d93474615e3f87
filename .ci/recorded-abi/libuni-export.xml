<abi-corpus version='2.1' soname='libuni-export.so.0'>
  <elf-function-symbols>
    <elf-symbol name='uni_export_c' version='UNI_EXPORT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_export_c_in' version='UNI_EXPORT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_export_controller_c' version='UNI_EXPORT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_export_controller_fmu' version='UNI_EXPORT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_export_fmu' version='UNI_EXPORT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='uni_export_onnx' version='UNI_EXPORT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../lib/export/c99.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='640' id='daca2cef'>
      <subrange length='10' type-id='f0981eeb' id='487da03a'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='256' id='ea094c0e'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <enum-decl name='uni_fault' id='02ce56d5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_FAULT_NONE' value='0'/>
      <enumerator name='UNI_FAULT_SPIKE' value='1'/>
      <enumerator name='UNI_FAULT_SENTINEL' value='2'/>
      <enumerator name='UNI_FAULT_FROZEN' value='3'/>
      <enumerator name='UNI_FAULT_HELD' value='4'/>
    </enum-decl>
    <enum-decl name='uni_notice_kind' id='194e5a1e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_NOTICE_OTHER' value='0'/>
      <enumerator name='UNI_NOTICE_CONSTANT_OUTPUT' value='1'/>
      <enumerator name='UNI_NOTICE_CONSTANT_INPUT' value='2'/>
      <enumerator name='UNI_NOTICE_LONG_LOG' value='3'/>
      <enumerator name='UNI_NOTICE_CHOSEN' value='4'/>
      <enumerator name='UNI_NOTICE_ENSEMBLE' value='5'/>
      <enumerator name='UNI_NOTICE_DEAD_TIME' value='6'/>
      <enumerator name='UNI_NOTICE_UNEVEN_STAMPS' value='7'/>
      <enumerator name='UNI_NOTICE_SEARCH' value='8'/>
      <enumerator name='UNI_NOTICE_UNUSED_STEPS' value='9'/>
      <enumerator name='UNI_NOTICE_REPLACED_STARTS' value='10'/>
      <enumerator name='UNI_NOTICE_UNSTABLE_METHOD' value='11'/>
      <enumerator name='UNI_NOTICE_UNUSABLE' value='12'/>
      <enumerator name='UNI_NOTICE_WORSE_THAN_EULER' value='13'/>
      <enumerator name='UNI_NOTICE_SET_ASIDE' value='14'/>
      <enumerator name='UNI_NOTICE_ANGLE' value='15'/>
      <enumerator name='UNI_NOTICE_COLLINEAR_INPUTS' value='16'/>
      <enumerator name='UNI_NOTICE_FEEDBACK' value='17'/>
      <enumerator name='UNI_NOTICE_FEW_LEVELS' value='18'/>
      <enumerator name='UNI_NOTICE_RESAMPLED' value='19'/>
      <enumerator name='UNI_NOTICE_PRINCIPAL_COMPONENTS' value='20'/>
      <enumerator name='UNI_NOTICE_MAY_BE_UNSTABLE' value='21'/>
      <enumerator name='UNI_NOTICE_ONE_PATH' value='22'/>
    </enum-decl>
    <enum-decl name='uni_precision' id='829c4045'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_PRECISION_DOUBLE' value='0'/>
      <enumerator name='UNI_PRECISION_SINGLE' value='1'/>
    </enum-decl>
    <enum-decl name='uni_status' id='48215115'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_OK' value='0'/>
      <enumerator name='UNI_ERR_ARGUMENT' value='1'/>
      <enumerator name='UNI_ERR_MEMORY' value='2'/>
      <enumerator name='UNI_ERR_IO' value='3'/>
      <enumerator name='UNI_ERR_FORMAT' value='4'/>
      <enumerator name='UNI_ERR_CALLBACK' value='5'/>
      <enumerator name='UNI_ERR_DIVERGED' value='6'/>
      <enumerator name='UNI_ERR_NUMERIC' value='7'/>
      <enumerator name='UNI_ERR_UNSUPPORTED' value='8'/>
      <enumerator name='UNI_ERR_CANCELLED' value='9'/>
    </enum-decl>
    <enum-decl name='uni_stop' id='0479848b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_STOP_NONE' value='0'/>
      <enumerator name='UNI_STOP_TARGET' value='1'/>
      <enumerator name='UNI_STOP_CONVERGED' value='2'/>
      <enumerator name='UNI_STOP_VALIDATION' value='3'/>
      <enumerator name='UNI_STOP_BUDGET' value='4'/>
      <enumerator name='UNI_STOP_CANCELLED' value='5'/>
    </enum-decl>
    <class-decl name='uni_faulty_rows' is-struct='yes' visibility='default' is-declaration-only='yes' id='7ad7b58b'/>
    <class-decl name='uni_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='85f2e017'/>
    <class-decl name='uni_notice' is-struct='yes' visibility='default' is-declaration-only='yes' id='989145aa'/>
    <class-decl name='uni_report' is-struct='yes' visibility='default' is-declaration-only='yes' id='89c570c0'/>
    <class-decl name='uni_uncertainty' is-struct='yes' visibility='default' is-declaration-only='yes' id='aff1a496'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uni_controller' type-id='155fb402' id='1d4fd60b'/>
    <typedef-decl name='uni_fault' type-id='02ce56d5' id='bed04a51'/>
    <typedef-decl name='uni_faulty_rows' type-id='7ad7b58b' id='8dc6bfb8'/>
    <typedef-decl name='uni_model' type-id='85f2e017' id='f0347b34'/>
    <typedef-decl name='uni_notice' type-id='989145aa' id='43e2fedf'/>
    <typedef-decl name='uni_notice_kind' type-id='194e5a1e' id='2bf2f482'/>
    <typedef-decl name='uni_pool' type-id='a5e00538' id='a7bff75d'/>
    <typedef-decl name='uni_precision' type-id='829c4045' id='19cd8169'/>
    <typedef-decl name='uni_program' type-id='4dacd70a' id='c2122e39'/>
    <typedef-decl name='uni_range' type-id='de2edce7' id='cce1fb8c'/>
    <typedef-decl name='uni_report' type-id='89c570c0' id='194fb269'/>
    <typedef-decl name='uni_scheme' type-id='31071e39' id='c32212c4'/>
    <typedef-decl name='uni_signals' type-id='7b19bd4b' id='8c6cf4e4'/>
    <typedef-decl name='uni_status' type-id='48215115' id='b26965c1'/>
    <typedef-decl name='uni_stop' type-id='0479848b' id='08ec746f'/>
    <typedef-decl name='uni_text' type-id='8d85e7f1' id='ada0c110'/>
    <typedef-decl name='uni_uncertainty' type-id='aff1a496' id='b2fd8351'/>
    <array-type-def dimensions='1' type-id='c2122e39' id='34993a35'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='1d4fd60b' const='yes' id='c43e6d3b'/>
    <pointer-type-def type-id='c43e6d3b' size-in-bits='64' id='ff45b1c3'/>
    <qualified-type-def type-id='f0347b34' const='yes' id='38e18ce4'/>
    <pointer-type-def type-id='38e18ce4' size-in-bits='64' id='5910a84a'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='8dc6bfb8' size-in-bits='64' id='908096ab'/>
    <pointer-type-def type-id='f0347b34' size-in-bits='64' id='3e22344f'/>
    <pointer-type-def type-id='43e2fedf' size-in-bits='64' id='dee854f8'/>
    <pointer-type-def type-id='cce1fb8c' size-in-bits='64' id='1efb225f'/>
    <pointer-type-def type-id='c32212c4' size-in-bits='64' id='fca8b911'/>
    <class-decl name='uni_controller' is-struct='yes' visibility='default' is-declaration-only='yes' id='155fb402'/>
    <class-decl name='uni_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='a5e00538'/>
    <class-decl name='uni_text' is-struct='yes' visibility='default' is-declaration-only='yes' id='8d85e7f1'/>
    <class-decl name='uni_range' is-struct='yes' visibility='default' is-declaration-only='yes' id='de2edce7'/>
    <class-decl name='uni_signals' is-struct='yes' visibility='default' is-declaration-only='yes' id='7b19bd4b'/>
    <function-decl name='uni_export_c_in' mangled-name='uni_export_c_in' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_export_c_in@@UNI_EXPORT_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='19cd8169' name='precision'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_export_c' mangled-name='uni_export_c' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_export_c@@UNI_EXPORT_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_export_controller_c' mangled-name='uni_export_controller_c' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_export_controller_c@@UNI_EXPORT_0.1'>
      <parameter type-id='ff45b1c3' name='controller'/>
      <parameter type-id='19cd8169' name='precision'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <class-decl name='uni_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='4dacd70a'/>
    <class-decl name='uni_scheme' is-struct='yes' visibility='default' is-declaration-only='yes' id='31071e39'/>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/export/fmu.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <function-decl name='uni_export_controller_fmu' mangled-name='uni_export_controller_fmu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_export_controller_fmu@@UNI_EXPORT_0.1'>
      <parameter type-id='ff45b1c3' name='controller'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='80f4b756' name='compiler'/>
      <parameter type-id='7292109c' name='has_binary'/>
      <return type-id='b26965c1'/>
    </function-decl>
    <function-decl name='uni_export_fmu' mangled-name='uni_export_fmu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_export_fmu@@UNI_EXPORT_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='80f4b756' name='compiler'/>
      <parameter type-id='7292109c' name='has_binary'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../lib/export/onnx.c' language='LANG_C11'>
    <enum-decl name='uni_onnx_graph' id='1d1de7c7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='UNI_ONNX_STEP' value='0'/>
      <enumerator name='UNI_ONNX_START' value='1'/>
      <enumerator name='UNI_ONNX_CORRECT' value='2'/>
    </enum-decl>
    <typedef-decl name='uni_onnx_graph' type-id='1d1de7c7' id='17f0a9c3'/>
    <function-decl name='uni_export_onnx' mangled-name='uni_export_onnx' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='uni_export_onnx@@UNI_EXPORT_0.1'>
      <parameter type-id='5910a84a' name='model'/>
      <parameter type-id='a0eb0f08' name='dt'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='17f0a9c3' name='graph'/>
      <return type-id='b26965c1'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
