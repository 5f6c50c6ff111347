/**
 * Contact between triangles and edges, and the stitches of seams. The kernels are in
 * kernels/contact, and docs/contact.md describes the method.
 *
 * <p>It works in <em>spans</em> of several steps. In each step, the listed <em>pairs</em> push. At
 * the end of a span, a search proves that nothing crossed, and lists the pairs for the next.
 *
 * <p>{@code Bodies} numbers the points of cloths and colliders, and {@code ElementTable} their
 * vertices, edges and triangles, over which {@code ElementTree} keeps boxes. {@code PairList} is
 * the result of a search, {@code ImpactZones} mends what a search couldn't prove, and {@code
 * Contact} puts it all in order.
 */
package dev.clu.cloth.contact;
