/** Cloud saves and key-value storage. */
@NullMarked
package dev.asobi.spring.http.storage;

import org.jspecify.annotations.NullMarked;
