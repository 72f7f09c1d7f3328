package etlbench.format.hdf5;

import java.util.List;

/** A table in an HDF5 file. */
record Frame(long rows, List<Column> columns) {}
