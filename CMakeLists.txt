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
    ScarSegLib/anatomy/alignment.py
    ScarSegLib/anatomy/base.py
    ScarSegLib/anatomy/branches.py
    ScarSegLib/anatomy/coarse.py
    ScarSegLib/anatomy/distance.py
    ScarSegLib/anatomy/enclosure.py
    ScarSegLib/anatomy/epicardium.py
    ScarSegLib/anatomy/hollow.py
    ScarSegLib/anatomy/normals.py
    ScarSegLib/anatomy/openings.py
    ScarSegLib/anatomy/outline.py
    ScarSegLib/anatomy/prepare.py
    ScarSegLib/anatomy/reference.py
    ScarSegLib/anatomy/remote.py
    ScarSegLib/anatomy/septum.py
    ScarSegLib/anatomy/shapes.py
    ScarSegLib/anatomy/sheet.py
    ScarSegLib/anatomy/shell.py
    ScarSegLib/anatomy/slices.py
    ScarSegLib/anatomy/valve.py
    ScarSegLib/assembly.py
    ScarSegLib/case.py
    ScarSegLib/chambers.py
    ScarSegLib/checks.py
    ScarSegLib/cli/__init__.py
    ScarSegLib/cli/batch.py
    ScarSegLib/cli/common.py
    ScarSegLib/cli/consensus.py
    ScarSegLib/cli/demo.py
    ScarSegLib/cli/evaluate.py
    ScarSegLib/cli/listing.py
    ScarSegLib/cli/main.py
    ScarSegLib/cli/phantom.py
    ScarSegLib/cli/printing.py
    ScarSegLib/cli/search.py
    ScarSegLib/cli/segment.py
    ScarSegLib/cli/train.py
    ScarSegLib/cohort/__init__.py
    ScarSegLib/cohort/batch.py
    ScarSegLib/cohort/evaluation.py
    ScarSegLib/cohort/labelled.py
    ScarSegLib/cohort/listing.py
    ScarSegLib/cohort/opening.py
    ScarSegLib/cohort/patients.py
    ScarSegLib/cohort/reading_list.py
    ScarSegLib/cohort/readings.py
    ScarSegLib/cohort/search.py
    ScarSegLib/cohort/training.py
    ScarSegLib/cohort/workers.py
    ScarSegLib/errors.py
    ScarSegLib/io/__init__.py
    ScarSegLib/io/batches.py
    ScarSegLib/io/case_list.py
    ScarSegLib/io/cases.py
    ScarSegLib/io/consensus.py
    ScarSegLib/io/dicom/__init__.py
    ScarSegLib/io/dicom/frames.py
    ScarSegLib/io/dicom/pixels.py
    ScarSegLib/io/dicom/scans.py
    ScarSegLib/io/evaluations.py
    ScarSegLib/io/folder.py
    ScarSegLib/io/images.py
    ScarSegLib/io/integrity.py
    ScarSegLib/io/itk.py
    ScarSegLib/io/markups.py
    ScarSegLib/io/masks.py
    ScarSegLib/io/meshes.py
    ScarSegLib/io/models.py
    ScarSegLib/io/nifti.py
    ScarSegLib/io/phantoms.py
    ScarSegLib/io/results.py
    ScarSegLib/io/results_table.py
    ScarSegLib/io/reviews.py
    ScarSegLib/io/seg_nrrd.py
    ScarSegLib/io/tables.py
    ScarSegLib/landmarks.py
    ScarSegLib/measures/__init__.py
    ScarSegLib/measures/burden.py
    ScarSegLib/measures/gaps.py
    ScarSegLib/measures/heart.py
    ScarSegLib/measures/lesions.py
    ScarSegLib/measures/measure.py
    ScarSegLib/measures/surface.py
    ScarSegLib/methods/__init__.py
    ScarSegLib/methods/auto/__init__.py
    ScarSegLib/methods/auto/assessment.py
    ScarSegLib/methods/auto/lesions.py
    ScarSegLib/methods/auto/lv_checks.py
    ScarSegLib/methods/auto/lv_difficulty.py
    ScarSegLib/methods/auto/lv_lesions.py
    ScarSegLib/methods/auto/lv_mask_fit.py
    ScarSegLib/methods/auto/lv_signal.py
    ScarSegLib/methods/auto/thick_wall.py
    ScarSegLib/methods/auto/thin_checks.py
    ScarSegLib/methods/auto/thin_difficulty.py
    ScarSegLib/methods/auto/thin_lesions.py
    ScarSegLib/methods/auto/thin_lookalikes.py
    ScarSegLib/methods/auto/thin_survey.py
    ScarSegLib/methods/auto/thin_wall.py
    ScarSegLib/methods/class_mixtures.py
    ScarSegLib/methods/confidence.py
    ScarSegLib/methods/features.py
    ScarSegLib/methods/fwhm.py
    ScarSegLib/methods/gmm.py
    ScarSegLib/methods/gmm_fwhm.py
    ScarSegLib/methods/gmm_growcut.py
    ScarSegLib/methods/grabcut.py
    ScarSegLib/methods/iir.py
    ScarSegLib/methods/kmeans.py
    ScarSegLib/methods/learned/__init__.py
    ScarSegLib/methods/learned/context.py
    ScarSegLib/methods/learned/networks.py
    ScarSegLib/methods/learned/reading.py
    ScarSegLib/methods/learned/training.py
    ScarSegLib/methods/levels.py
    ScarSegLib/methods/method.py
    ScarSegLib/methods/mixture.py
    ScarSegLib/methods/model.py
    ScarSegLib/methods/nsd.py
    ScarSegLib/methods/otsu.py
    ScarSegLib/methods/registry.py
    ScarSegLib/methods/true_zero.py
    ScarSegLib/naming.py
    ScarSegLib/numerics/__init__.py
    ScarSegLib/numerics/gaussians.py
    ScarSegLib/numerics/growcut.py
    ScarSegLib/numerics/haralick.py
    ScarSegLib/numerics/histogram.py
    ScarSegLib/numerics/lattice.py
    ScarSegLib/numerics/lloyd.py
    ScarSegLib/numerics/loops.py
    ScarSegLib/numerics/mesh.py
    ScarSegLib/numerics/mesher.py
    ScarSegLib/numerics/mincut.py
    ScarSegLib/numerics/raster.py
    ScarSegLib/numerics/regions.py
    ScarSegLib/parameters.py
    ScarSegLib/phantom/__init__.py
    ScarSegLib/phantom/atrium.py
    ScarSegLib/phantom/canvas.py
    ScarSegLib/phantom/generate.py
    ScarSegLib/phantom/left_ventricle.py
    ScarSegLib/phantom/lv_faults.py
    ScarSegLib/phantom/right_ventricle.py
    ScarSegLib/phantom/scanner.py
    ScarSegLib/pipeline.py
    ScarSegLib/placement.py
    ScarSegLib/report/__init__.py
    ScarSegLib/report/evaluation.py
    ScarSegLib/report/markup.py
    ScarSegLib/report/overlay.py
    ScarSegLib/report/plots.py
    ScarSegLib/report/summary.py
    ScarSegLib/report/surface_colours.py
    ScarSegLib/report/surface_views.py
    ScarSegLib/result.py
    ScarSegLib/review/__init__.py
    ScarSegLib/review/lesion_tool.py
    ScarSegLib/review/marking.py
    ScarSegLib/review/opinions.py
    ScarSegLib/review/review.py
    ScarSegLib/segments.py
    ScarSegLib/study/__init__.py
    ScarSegLib/study/agreement.py
    ScarSegLib/study/comparison.py
    ScarSegLib/study/consensus.py
    ScarSegLib/study/entries.py
    ScarSegLib/study/folds.py
    ScarSegLib/study/observers.py
    ScarSegLib/study/search.py
    ScarSegLib/study/staple.py
    ScarSegLib/study/statistics.py
    ScarSegLib/study/truth.py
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
