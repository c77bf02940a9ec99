package dev.asobi.spring.listener.internal;

import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.resilience.annotation.RetryAnnotationBeanPostProcessor;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.util.Assert;
import org.springframework.util.ExceptionTypeFilter;

/** Spring's proxy does the retrying. This refuses a {@link Retryable} that it would ignore, or apply wrongly. */
final class RetryCheck {

    private RetryCheck() {}

    static void check(Class<?> owner, Signature signature, boolean isRoutine, ListableBeanFactory beans) {
        Retryable retryable = AnnotatedElementUtils.findMergedAnnotation(signature.method(), Retryable.class);
        if (retryable == null) {
            retryable = AnnotatedElementUtils.findMergedAnnotation(owner, Retryable.class);
        }
        if (retryable == null) {
            return;
        }
        Assert.isTrue(
                beans.getBeanNamesForType(RetryAnnotationBeanPostProcessor.class, true, false).length > 0,
                "@Retryable needs @EnableResilientMethods on a configuration class");
        Assert.isTrue(
                signature.returnStyle() == ReturnStyle.RETURNS
                        || signature.returnStyle() == ReturnStyle.COMPLETES_PUBLISHER,
                "@Retryable does not see a future or a coroutine fail: return void or a Mono");
        Assert.isTrue(
                !isRoutine
                        || !new ExceptionTypeFilter(List.of(retryable.includes()), List.of(retryable.excludes()))
                                .match(Error.class),
                "@Retryable would run it again when it is cancelled: write @Retryable(Exception.class)");
    }
}
