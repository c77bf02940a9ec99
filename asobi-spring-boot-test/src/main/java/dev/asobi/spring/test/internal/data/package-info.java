/** The data that scripts and routes share, which the real server keeps in its database. */
@NullMarked
package dev.asobi.spring.test.internal.data;

import org.jspecify.annotations.NullMarked;
