package dev.asobi.spring.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Fails a test of {@link EmbeddedAsobi} during which a script or a bot failed in a way that the test did not expect. */
class EmbeddedAsobiTestExecutionListener implements TestExecutionListener {

    @Override
    public void afterTestMethod(TestContext test) {
        if (test.hasApplicationContext()
                && test.getApplicationContext().containsBean(EmbeddedAsobiContextCustomizer.NAME)) {
            verify(test.getApplicationContext()
                    .getBean(EmbeddedAsobiContextCustomizer.NAME, EmbeddedAsobiServer.class));
        }
    }

    /** Checks both, so that neither's failures or expectations reach the next test. */
    private static void verify(EmbeddedAsobiServer server) {
        try {
            server.verifyScripts();
        } catch (AssertionError scripts) {
            try {
                server.botFailures().verify();
            } catch (AssertionError bots) {
                scripts.addSuppressed(bots);
            }
            throw scripts;
        }
        server.botFailures().verify();
    }
}
