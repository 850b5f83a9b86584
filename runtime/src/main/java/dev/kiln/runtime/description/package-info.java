/**
 * Reads the description that the processor writes; see docs/formats.md. A description that has been
 * read refers only to inputs and terms that exist. It names classes but loads none. Imports only
 * the API.
 */
@NullMarked
package dev.kiln.runtime.description;

import org.jspecify.annotations.NullMarked;
