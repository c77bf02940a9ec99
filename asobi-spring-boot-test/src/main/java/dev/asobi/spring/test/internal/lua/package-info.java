/**
 * Lua as Asobi runs it, which is Luerl's dialect in a sandbox: a call that fails leaves no trace, {@code pairs} goes in
 * key order, and no number is infinite. Luna parses the source and matches patterns; its compiler is not used, since
 * compiled code can undo nothing and needs an old ASM.
 *
 * <p>A value is {@link dev.asobi.spring.test.internal.lua.Lua#NIL}, a {@code Boolean}, a {@code Long}, a {@code Double},
 * a {@code String} with one byte in each character, a table or a function.
 */
@NullMarked
package dev.asobi.spring.test.internal.lua;

import org.jspecify.annotations.NullMarked;
