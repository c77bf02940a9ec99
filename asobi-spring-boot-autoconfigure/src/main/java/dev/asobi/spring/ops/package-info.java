/** The operator plane, which takes the ops secret and needs no player. */
@NullMarked
package dev.asobi.spring.ops;

import org.jspecify.annotations.NullMarked;
