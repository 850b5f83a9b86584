/**
 * What generated launchers call. It is not for users, and may change with the launchers' version.
 * Only the calls by which a launcher of another version reaches its refusal must stay, and {@code
 * OtherVersionTest} lists them. It imports only the API.
 */
@NullMarked
package dev.kiln.spi;

import org.jspecify.annotations.NullMarked;
