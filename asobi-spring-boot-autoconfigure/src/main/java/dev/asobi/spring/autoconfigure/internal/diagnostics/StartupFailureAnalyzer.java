package dev.asobi.spring.autoconfigure.internal.diagnostics;

import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.autoconfigure.internal.server.StartupWait;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains why {@code asobi.startup=await} failed: refused credentials, or a server that could not be reached. */
class StartupFailureAnalyzer extends AbstractFailureAnalyzer<StartupWait.Failure> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, StartupWait.Failure failure) {
        if (failure.getCause() != null && TokenSession.isFinal(failure.getCause())) {
            return new FailureAnalysis(
                    "Asobi refused the credentials. " + failure.getMessage(),
                    "Check asobi.auth, or the fleet's secret. If the account does not exist yet, set asobi.auth.register=true.",
                    failure);
        }
        return new FailureAnalysis(
                "The Asobi server could not be reached. " + failure.getMessage(),
                "Check asobi.url and that the server is running. To start without it and connect later, set asobi.startup=background.",
                failure);
    }
}
