description: writes the Parquet or HDF5 file for --from; it is not a method, but is built and started like one
run: [sh, ../python.sh, write.py]
requires: [python3]
build: [sh, ../build-python.sh]
