/**
 * Makes tables that are in use equal to the source's, inside one transaction of the target. Start at {@link
 * etlbench.sync.ChangeFinder}, which only reads, and go on to {@link etlbench.sync.ChangeApplier}.
 */
package etlbench.sync;
