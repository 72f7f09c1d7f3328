/**
 * Replaces tables that are in use: copies of them are made and filled on the side, and take their place in one
 * transaction. Start at {@link etlbench.swap.SwapPlan}, and go on to {@link etlbench.swap.Swap}.
 */
package etlbench.swap;
