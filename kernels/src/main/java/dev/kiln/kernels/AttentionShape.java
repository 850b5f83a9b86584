package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;

/**
 * The sizes of a batch of attentions. The queries and the results are {@code
 * [batch][queries][heads][headSize]}, and the keys and values {@code
 * [batch][keys][keyHeads][headSize]}.
 *
 * @param keyHeads each serves {@code heads / keyHeads} neighbouring heads of queries
 * @param headSize at most 256
 * @param causal whether a query sees only the keys up to its own. The queries are then those of the
 *     last tokens, so the earlier keys can be a cache.
 */
public record AttentionShape(
    int batch, int queries, int keys, int heads, int keyHeads, int headSize, boolean causal) {
  /** Checks the sizes. */
  public AttentionShape {
    Checks.notNegative(batch, "batch");
    Checks.notNegative(queries, "queries");
    Checks.require(
        keys >= (causal ? Math.max(1, queries) : 1),
        "There are %s keys, so some query would see none",
        keys);
    Checks.require(
        heads > 0 && keyHeads > 0 && heads % keyHeads == 0,
        "%s heads cannot share %s heads of keys equally",
        heads,
        keyHeads);
    Checks.require(
        headSize > 0 && headSize <= 256, "headSize is %s, and must be from 1 to 256", headSize);
    double longest =
        Math.max(1.0, batch)
            * headSize
            * Math.max((double) queries * heads, (double) keys * keyHeads);
    Checks.require(
        longest <= Integer.MAX_VALUE - 256, "An array would need %.0f elements", longest);
  }

  /** The length of the array of queries, and of that of results. */
  public int queryLength() {
    return batch * queries * heads * headSize;
  }

  /** The length of the array of keys, and of that of values. */
  public int keyLength() {
    return batch * keys * keyHeads * headSize;
  }
}
