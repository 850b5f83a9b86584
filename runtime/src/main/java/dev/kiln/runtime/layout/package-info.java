/**
 * How Java values and arrays lie in device memory. Positions count elements, not bytes. Nothing
 * here touches a device. Imports only the API.
 */
@NullMarked
package dev.kiln.runtime.layout;

import org.jspecify.annotations.NullMarked;
