/**
 * Uses Kiln as its users do: from installed jars, through Maven, Gradle and the compilers'
 * commands. It imports nothing of Kiln's, and writes only under {@code target} and to temporary
 * folders.
 */
package dev.kiln.integration;
