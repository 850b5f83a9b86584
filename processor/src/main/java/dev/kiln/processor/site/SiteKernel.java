package dev.kiln.processor.site;

import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.tree.Method;
import org.jspecify.annotations.Nullable;

/**
 * A kernel whose method Kiln has written.
 *
 * @param byIndex if its items take chunks of a chain's indexes, which hides how those depend on
 *     each other, the same steps with an item for each index. The build and each launch check it
 *     for dependences, and it never runs.
 */
public record SiteKernel(KernelForm form, Method method, @Nullable SiteKernel byIndex) {}
