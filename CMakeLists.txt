cmake_minimum_required(VERSION 3.16.3...3.19.7 FATAL_ERROR)

project(ScarSeg)

set(EXTENSION_CATEGORY "Cardiac")
set(EXTENSION_CONTRIBUTORS "The ScarSeg contributors")
set(EXTENSION_DESCRIPTION "Finds and measures cardiac scar in late gadolinium enhancement MRI. Research software, not a medical device.")
set(EXTENSION_DEPENDS "NA")
set(EXTENSION_LICENSE_FILE "${CMAKE_CURRENT_SOURCE_DIR}/LICENSE")
set(EXTENSION_README_FILE "${CMAKE_CURRENT_SOURCE_DIR}/README.md")
# Slicer's packaging requires three addresses. Whoever publishes the extension passes the real ones with -D.
set(EXTENSION_HOMEPAGE "https://example.org/ScarSeg" CACHE STRING "The project's home page")
set(EXTENSION_ICONURL "${EXTENSION_HOMEPAGE}/Resources/Icons/ScarSeg.png" CACHE STRING "The icon's address")
set(EXTENSION_SCREENSHOTURLS "${EXTENSION_HOMEPAGE}/docs/panel.png" CACHE STRING "The screenshots' addresses")

find_package(Slicer REQUIRED)
include(${Slicer_USE_FILE})

add_subdirectory(ScarSeg)

# Listed here because the macro does not install paths that start with "../". All lands beside ScarSeg.py.
slicerMacroBuildScriptedModule(
  NAME ScarSegLib
  SCRIPTS
    ScarSegLib/__init__.py
    ScarSegLib/__main__.py
    ScarSegLib/anatomy/__init__.py
    ScarSegLib/anatomy/base.py
    ScarSegLib/anatomy/distance.py
    ScarSegLib/anatomy/normals.py
    ScarSegLib/anatomy/prepare.py
    ScarSegLib/anatomy/reference.py
    ScarSegLib/anatomy/septum.py
    ScarSegLib/anatomy/shapes.py
    ScarSegLib/anatomy/shell.py
    ScarSegLib/case.py
    ScarSegLib/chambers.py
    ScarSegLib/checks.py
    ScarSegLib/cli/__init__.py
    ScarSegLib/cli/common.py
    ScarSegLib/cli/demo.py
    ScarSegLib/cli/main.py
    ScarSegLib/cli/phantom.py
    ScarSegLib/cli/segment.py
    ScarSegLib/errors.py
    ScarSegLib/io/__init__.py
    ScarSegLib/io/cases.py
    ScarSegLib/io/folder.py
    ScarSegLib/io/images.py
    ScarSegLib/io/masks.py
    ScarSegLib/io/phantoms.py
    ScarSegLib/io/results.py
    ScarSegLib/io/seg_nrrd.py
    ScarSegLib/io/truncation.py
    ScarSegLib/measures/__init__.py
    ScarSegLib/measures/burden.py
    ScarSegLib/methods/__init__.py
    ScarSegLib/methods/auto/__init__.py
    ScarSegLib/methods/auto/assessment.py
    ScarSegLib/methods/auto/lesions.py
    ScarSegLib/methods/auto/thick_wall.py
    ScarSegLib/methods/auto/thin_wall.py
    ScarSegLib/methods/kmeans.py
    ScarSegLib/methods/method.py
    ScarSegLib/methods/registry.py
    ScarSegLib/parameters.py
    ScarSegLib/phantom/__init__.py
    ScarSegLib/phantom/atrium.py
    ScarSegLib/phantom/canvas.py
    ScarSegLib/phantom/generate.py
    ScarSegLib/phantom/left_ventricle.py
    ScarSegLib/phantom/right_ventricle.py
    ScarSegLib/phantom/scanner.py
    ScarSegLib/pipeline.py
    ScarSegLib/report/__init__.py
    ScarSegLib/report/overlay.py
    ScarSegLib/report/summary.py
    ScarSegLib/result.py
    ScarSegLib/segments.py
    ScarSegLib/version.py
    ScarSegLib/volume.py
  RESOURCES
    Resources/Icons/ScarSeg-la.png
    Resources/Icons/ScarSeg-lv.png
    Resources/Icons/ScarSeg-rv.png
    Resources/Icons/ScarSeg.png
    Resources/Scripts/run_scarseg.py
  )

if(BUILD_TESTING)
  add_subdirectory(Testing/Desktop)
endif()

include(${Slicer_EXTENSION_GENERATE_CONFIG})
include(${Slicer_EXTENSION_CPACK})
