package dev.kiln.processor.site;

import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.tree.Method;

/** A kernel whose method Kiln has written. */
public record SiteKernel(KernelForm form, Method method) {}
