package dev.asobi.spring.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Fails a test during which the game of {@link EmbeddedAsobi} raised an error that the test did not expect. */
class ScriptErrorsListener implements TestExecutionListener {

    @Override
    public void afterTestMethod(TestContext test) {
        if (test.hasApplicationContext()
                && test.getApplicationContext().containsBean(EmbeddedAsobiContextCustomizer.NAME)) {
            test.getApplicationContext()
                    .getBean(EmbeddedAsobiContextCustomizer.NAME, EmbeddedAsobiServer.class)
                    .verifyScripts();
        }
    }
}
