/**
 * Shares devices and ranges with Aparapi, which must be on the class path or the module path. The
 * rest of Kiln never loads this package. Imports Aparapi, the API and the runtime's bridge.
 */
@NullMarked
package dev.kiln.aparapi;

import org.jspecify.annotations.NullMarked;
