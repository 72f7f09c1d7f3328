package etlbench.schema;

import org.jspecify.annotations.Nullable;

/** Where an object or a part of one is in one database's catalog. */
public record CatalogAddress(long catalog, long oid) {
    public static CatalogAddress ofRelation(long oid) {
        return new CatalogAddress(Definition.RELATIONS, oid);
    }

    static CatalogAddress of(Identities.Identity object) {
        return new CatalogAddress(object.catalog(), object.oid());
    }

    // A record's own two are linked at run time, which is slow for a short command.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CatalogAddress address && oid == address.oid && catalog == address.catalog;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(oid);
    }
}
