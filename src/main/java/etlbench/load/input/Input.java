package etlbench.load.input;

import etlbench.load.s3.Bucket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;

/** A file to load, wherever it is. */
public sealed interface Input {
    /** For messages. */
    String name();

    /** What stays the same when the file is named from another folder. Empty for a stream. */
    String address();

    long size();

    /** Cheap to get, and different once the content is. Empty if there is no such thing. */
    String stamp();

    /** A file on this machine. */
    record Local(String name, Path path, String address) implements Input {
        @Override
        public long size() {
            return path.toFile().length();
        }

        @Override
        public String stamp() {
            try {
                // Unlike the time of modification, a program cannot set the time of change back.
                return address.isEmpty()
                        ? ""
                        : new TreeMap<>(Files.readAttributes(path, "unix:size,ino,ctime")).toString();
            } catch (IOException e) {
                throw Part.unreadable(name, e);
            }
        }
    }

    /** An object in S3. */
    record Remote(Bucket bucket, Bucket.Entry entry) implements Input {
        @Override
        public String name() {
            return bucket.address(entry.key());
        }

        @Override
        public String address() {
            return name();
        }

        @Override
        public long size() {
            return entry.size();
        }

        @Override
        public String stamp() {
            return entry.version();
        }
    }
}
