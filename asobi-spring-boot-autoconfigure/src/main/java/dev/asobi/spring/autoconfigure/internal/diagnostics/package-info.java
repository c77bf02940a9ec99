/** Start-up failure messages, frame logging, and hiding secrets from Actuator. Not public API. */
@NullMarked
package dev.asobi.spring.autoconfigure.internal.diagnostics;

import org.jspecify.annotations.NullMarked;
