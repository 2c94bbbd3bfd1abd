foreach(part Panel Correcting Reading Dicom Finding)
  slicer_add_python_unittest(SCRIPT ScarSeg${part}Test.py)
endforeach()

set(script "${CMAKE_BINARY_DIR}/${Slicer_QTSCRIPTEDMODULES_LIB_DIR}/Resources/Scripts/run_scarseg.py")
slicer_add_python_test(
  SCRIPT "${script}"
  SLICER_ARGS --no-main-window
  SCRIPT_ARGS -- demo --out "${CMAKE_CURRENT_BINARY_DIR}/demo"
  )
