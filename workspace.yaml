load_from:
  - python_module:
      module_name: pele_pipeline.orchestration.definitions
      location_name: pele_pipeline
