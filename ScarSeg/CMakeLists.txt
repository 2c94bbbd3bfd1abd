slicerMacroBuildScriptedModule(
  NAME ScarSeg
  SCRIPTS
    ScarSeg.py
    ScarSegSlicer/__init__.py
    ScarSegSlicer/logic.py
    ScarSegSlicer/naming.py
    ScarSegSlicer/nodes.py
    ScarSegSlicer/output.py
    ScarSegSlicer/panel/__init__.py
    ScarSegSlicer/panel/comparison.py
    ScarSegSlicer/panel/controls.py
    ScarSegSlicer/panel/inputs.py
    ScarSegSlicer/panel/method.py
    ScarSegSlicer/panel/panel.py
    ScarSegSlicer/panel/parameter_controls.py
    ScarSegSlicer/panel/results.py
    ScarSegSlicer/panel/sample_data.py
    ScarSegSlicer/panel/views.py
    ScarSegSlicer/resources.py
    ScarSegSlicer/sample.py
    ScarSegSlicer/selftest.py
    ScarSegSlicer/settings.py
  WITH_GENERIC_TESTS
  )

if(BUILD_TESTING)
  slicer_add_python_unittest(SCRIPT ScarSeg.py)
endif()
