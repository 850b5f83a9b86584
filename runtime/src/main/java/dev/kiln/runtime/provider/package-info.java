/**
 * Joins the API to the runtime. The API finds it by name, so nothing imports it, and it may import
 * all of the runtime but the bridge to Aparapi.
 */
@NullMarked
package dev.kiln.runtime.provider;

import org.jspecify.annotations.NullMarked;
