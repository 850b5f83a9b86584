// The native half of dev.kiln.runtime.opencl.SignalLibrary. After a change, run scripts/native.sh.
//
// It declares the little that it needs of the C library, and links against none. So it asks for no
// symbol versions, and takes the functions of whichever C library the JVM runs on.

#include <jni.h>
#include <jvmti.h>

int sigaction(int signal, const void *action, void *previous);
int setenv(const char *name, const char *value, int overwrite);
void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *name);
int dlclose(void *library);
int dladdr(const void *address, void *found);
int strncmp(const char *one, const char *other, unsigned long most);
int pthread_attr_getstacksize(const void *attributes, unsigned long *bytes);
int pthread_attr_setstacksize(void *attributes, unsigned long bytes);
int pthread_attr_destroy(void *attributes);

enum { RTLD_LAZY = 1, RTLD_NOLOAD = 4, SIGFPE = 8, SIGSEGV = 11, SIGNALS = 32, SA_SIGINFO = 4 };

// Each row is longer than any struct sigaction, which starts with its handler.
static long saved[SIGNALS][32];

// Java writes the name of its class here before it loads the library, since shading can rename it.
static volatile char owner[1024] = "$owner";

// A test compares this with the source, to catch a library that was not rebuilt.
__attribute__((used, retain)) static const char source[] = "sha256:" SOURCE_HASH;

static void save(JNIEnv *env, jclass type) {
  for (int signal = 1; signal < SIGNALS; signal++) sigaction(signal, 0, saved[signal]);
}

static void restore(JNIEnv *env, jclass type) {
  // SIGSEGV comes first, because the JVM raises it all the time.
  sigaction(SIGSEGV, saved[SIGSEGV], 0);
  for (int signal = 1; signal < SIGNALS; signal++) sigaction(signal, saved[signal], 0);
}

static void set_default(JNIEnv *env, jclass type, jstring variable, jstring text) {
  const char *name = (*env)->GetStringUTFChars(env, variable, 0);
  if (!name) return;
  const char *value = (*env)->GetStringUTFChars(env, text, 0);
  if (value) {
    setenv(name, value, 0);
    (*env)->ReleaseStringUTFChars(env, text, value);
  }
  (*env)->ReleaseStringUTFChars(env, variable, name);
}

static jboolean disarm(JNIEnv *env, jclass type, jbyteArray file) {
  jbyte *path = (*env)->GetByteArrayElements(env, file, 0);
  if (!path) return JNI_FALSE;
  void *llvm = dlopen((const char *) path, RTLD_LAZY | RTLD_NOLOAD);
  (*env)->ReleaseByteArrayElements(env, file, path, JNI_ABORT);
  if (!llvm) return JNI_FALSE;
  void (*install)(void) = (void (*)(void)) dlsym(llvm, "LLVMEnablePrettyStackTrace");
  if (install) {
    save(env, type);
    install();
    restore(env, type);
  }
  dlclose(llvm);
  return install != 0;
}

static int (*jvm_handler)(int signal, void *info, void *context, int abort_if_unknown);

// In OpenCL C a bad integer division gives any value, but x86 traps it. This steps over one in a
// kernel that PoCL has built.
static int skip_division(void *context) {
#ifdef __x86_64__
  const unsigned char **counter = (const unsigned char **) context + 21; // ucontext_t's REG_RIP
  const unsigned char *at = *counter;
  const char *found[4]; // A Dl_info, whose third member names the function.
  if (!dladdr(at, found) || !found[2] || strncmp(found[2], "_pocl_kernel_", 13)) return 0;
  while (*at == 0x66 || (*at & 0xf0) == 0x40) at++; // Prefixes for the operand's size.
  if ((*at++ & 0xfe) != 0xf6) return 0;
  int mode = *at >> 6, base = *at++ & 7;
  if (mode != 3 && base == 4) base = *at++ & 7; // A byte with scale, index and base.
  *counter = at + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
  return 1;
#else
  return 0;
#endif
}

static void to_jvm(int signal, void *info, void *context) {
  if (!skip_division(context)) jvm_handler(signal, info, context, 1);
}

// HotSpot exports its handler for those who have replaced it.
static void reclaim_division(JNIEnv *env, jclass type) {
  long action[32];
  jvm_handler = (int (*)(int, void *, void *, int)) dlsym(0, "JVM_handle_linux_signal");
  if (!jvm_handler || sigaction(SIGFPE, 0, action)) return;
  action[0] = (long) to_jvm;
  action[17] |= SA_SIGINFO; // The flags follow a mask of 128 bytes.
  sigaction(SIGFPE, action, 0);
}

// Two calls are looked up, since a C library that lacks them must still load this file.
static jlong thread_stack(JNIEnv *env, jclass type, jlong bytes) {
  int (*get_default)(void *) = (int (*)(void *)) dlsym(0, "pthread_getattr_default_np");
  int (*set_default)(void *) = (int (*)(void *)) dlsym(0, "pthread_setattr_default_np");
  long attributes[32]; // Longer than any pthread_attr_t.
  unsigned long size = 0;
  if (!get_default || !set_default) return 0;
  if (bytes && !get_default(attributes)) {
    if (!pthread_attr_setstacksize(attributes, bytes)) set_default(attributes);
    pthread_attr_destroy(attributes);
  }
  if (!get_default(attributes)) {
    pthread_attr_getstacksize(attributes, &size);
    pthread_attr_destroy(attributes);
  }
  return size;
}

static jclass dying_type;
static jmethodID dying_method;

static void JNICALL on_death(jvmtiEnv *tools, JNIEnv *env) {
  (*env)->CallStaticVoidMethod(env, dying_type, dying_method);
  (*env)->ExceptionClear(env);
}

// This is asked for only at exit, since a JVMTI environment slows virtual threads down.
static jboolean call_at_death(JNIEnv *env, jclass type) {
  static jvmtiEventCallbacks callbacks = {.VMDeath = on_death};
  JavaVM *vm;
  jvmtiEnv *tools;
  dying_method = (*env)->GetStaticMethodID(env, type, "atDeath", "()V");
  if (!dying_method) return JNI_FALSE;
  dying_type = (*env)->NewGlobalRef(env, type);
  return dying_type && (*env)->GetJavaVM(env, &vm) == JNI_OK &&
         (*vm)->GetEnv(vm, (void **) &tools, JVMTI_VERSION_1_0) == JNI_OK &&
         !(*tools)->SetEventCallbacks(tools, &callbacks, sizeof callbacks) &&
         !(*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, 0);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  static const JNINativeMethod methods[] = {
      {"save", "()V", save},
      {"restore", "()V", restore},
      {"setDefault", "(Ljava/lang/String;Ljava/lang/String;)V", set_default},
      {"disarm", "([B)Z", disarm},
      {"reclaimDivision", "()V", reclaim_division},
      {"threadStack", "(J)J", thread_stack},
      {"callAtDeath", "()Z", call_at_death},
  };
  JNIEnv *env;
  if ((*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  jclass type = (*env)->FindClass(env, (const char *) owner);
  if (!type) return JNI_ERR;
  jint status = (*env)->RegisterNatives(env, type, methods, sizeof methods / sizeof *methods);
  return status == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}
