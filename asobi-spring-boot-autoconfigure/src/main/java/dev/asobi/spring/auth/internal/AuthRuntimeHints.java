package dev.asobi.spring.auth.internal;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Keeps the JSON records of the sign-in routes, and the token table's schema, in a native image. */
public final class AuthRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerPattern("dev/asobi/spring/auth/schema.sql");
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(
                        hints.reflection(),
                        AuthApi.Secrets.class,
                        AuthApi.SignInReply.class,
                        AuthApi.RefreshReply.class);
    }
}
