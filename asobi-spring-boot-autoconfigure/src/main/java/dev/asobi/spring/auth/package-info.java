/** The ways to sign in, and where tokens and guest devices are kept. */
@NullMarked
package dev.asobi.spring.auth;

import org.jspecify.annotations.NullMarked;
