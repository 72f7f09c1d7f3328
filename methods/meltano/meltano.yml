# Both plugins are defined in full and found on the PATH, so that Meltano fetches nothing from its hub.
send_anonymous_usage_stats: false
default_environment: bench
environments: [{name: bench}]
auto_install: false
cli:
  disable_version_check: true
plugins:
  extractors:
    - name: tap-postgres
      namespace: tap_postgres
      executable: tap-postgres
      capabilities: [catalog, discover, state]
      settings:
        - {name: sqlalchemy_url, sensitive: true}
        - {name: filter_schemas, kind: array}
  loaders:
    - name: target-postgres
      namespace: target_postgres
      executable: target-postgres
      settings:
        - {name: sqlalchemy_url, sensitive: true}
        - {name: default_target_schema}
      config:
        use_copy: true
        batch_size_rows: 50000
        validate_records: false
        add_record_metadata: false
        activate_version: false
