package dev.asobi.spring.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Fails a test of {@link EmbeddedAsobi} during which a script or a bot failed in a way that the test did not expect. */
class EmbeddedAsobiTestExecutionListener implements TestExecutionListener {

    @Override
    public void afterTestMethod(TestContext test) throws Exception {
        String name = EmbeddedAsobiContextCustomizer.NAME;
        if (test.hasApplicationContext() && test.getApplicationContext().containsBean(name)) {
            EmbeddedAsobiServer server = test.getApplicationContext().getBean(name, EmbeddedAsobiServer.class);
            // Both are checked even if one fails, so that neither's failures or expectations reach the next test.
            try (AutoCloseable bots = server.botFailures()::verify) {
                server.verifyScripts();
            }
        }
    }
}
