package etlbench.sink;

import etlbench.postgres.Column;
import java.util.List;

/** How rows travel in COPY. */
public enum CopyFormat {
    BINARY("(FORMAT binary)"),
    TEXT("(FORMAT text)"),
    /** Text with no conversion, for two SQL_ASCII databases: their bytes need not be valid in any encoding. */
    RAW_TEXT("(FORMAT text, ENCODING 'SQL_ASCII')");

    /** The signature, no flags and no extension. */
    public static final int BINARY_HEADER_LENGTH = 19;

    private final String options;

    CopyFormat(String options) {
        this.options = options;
    }

    /** For columns whose types are the same on both sides. */
    public static CopyFormat bestFor(List<Column> columns) {
        for (Column column : columns) {
            if (!column.portable()) {
                return TEXT;
            }
        }
        return BINARY;
    }

    public String options() {
        return options;
    }
}
