package etlbench.csvtool;

import etlbench.format.Words;

/** Tells whether records are already what a CSV writer would make of them, so that they need no parsing. */
final class PlainRecords {
    private PlainRecords() {}

    /** Whether each ends in LF, has so many fields between commas, holds no quote and is not blank. */
    static boolean are(Block block, int fields) {
        byte[] bytes = block.bytes();
        int to = block.to();
        if (to == block.from() || bytes[to - 1] != '\n' || isBlank(bytes, block.from(), to)) {
            return false;
        }
        int commasDue = fields - 1;
        for (int at = block.from(); at < to; at += Long.BYTES) {
            long word = Words.at(bytes, at, to);
            if ((Words.matches(word, '"') | Words.matches(word, '\r')) != 0) {
                return false;
            }
            long commas = Words.matches(word, ',');
            for (long breaks = Words.matches(word, '\n'); breaks != 0; breaks &= breaks - 1) {
                if (Long.bitCount(commas & (Long.lowestOneBit(breaks) - 1)) != commasDue
                        || isBlank(bytes, at + Words.first(breaks) + 1, to)) {
                    return false;
                }
                commasDue += fields - 1;
            }
            commasDue -= Long.bitCount(commas);
        }
        return true;
    }

    private static boolean isBlank(byte[] bytes, int lineStart, int to) {
        int at = lineStart;
        while (at < to && (bytes[at] == ',' || bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at < to && bytes[at] == '\n';
    }
}
