package dev.asobi.spring.test;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Finds {@link EmbeddedAsobi} on a test class, its superclasses or its enclosing classes. */
class EmbeddedAsobiContextCustomizerFactory implements ContextCustomizerFactory {

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> configAttributes) {
        EmbeddedAsobi annotation = TestContextAnnotationUtils.findMergedAnnotation(testClass, EmbeddedAsobi.class);
        return (annotation != null) ? new EmbeddedAsobiContextCustomizer(annotation) : null;
    }
}
