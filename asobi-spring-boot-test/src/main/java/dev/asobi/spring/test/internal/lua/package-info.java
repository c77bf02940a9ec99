/**
 * Lua as Asobi runs it, which is Luerl 1.5.1 in a sandbox. Where Luerl departs from standard Lua, this does too, and the
 * programs in {@code fixtures/lua} hold it to that. {@code Lexer}, {@code Statements} and {@code Expressions} compile a
 * file to lambdas, and a {@code LuaVm} runs them within a {@code Budget} and undoes a call that fails.
 *
 * <p>A value is {@link dev.asobi.spring.test.internal.lua.Lua#NIL}, a {@code Boolean}, a {@code Long}, a
 * {@code BigInteger}, a {@code Double}, a {@code String} with one byte in each character, a table or a function.
 */
@NullMarked
package dev.asobi.spring.test.internal.lua;

import org.jspecify.annotations.NullMarked;
