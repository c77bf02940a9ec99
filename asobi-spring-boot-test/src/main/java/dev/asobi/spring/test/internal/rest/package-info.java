/** The HTTP routes, and the accounts, tokens, stubs and extensions behind them. */
@NullMarked
package dev.asobi.spring.test.internal.rest;

import org.jspecify.annotations.NullMarked;
