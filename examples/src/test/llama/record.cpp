// Prints what llama.cpp makes of a GGUF file and some texts, as Java properties.
// Usage: record MODEL < TEXTS, where zero bytes part the texts and the last is the prompt.
#include <llama.h>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

int main(int, char **argv) {
  llama_backend_init();
  llama_model_params loading = llama_model_default_params();
  loading.n_gpu_layers = 0;
  llama_model *model = llama_model_load_from_file(argv[1], loading);
  if (!model) return 1;
  const llama_vocab *vocabulary = llama_model_get_vocab(model);
  int size = llama_vocab_n_tokens(vocabulary);

  std::vector<llama_token> tokens;
  std::string text;
  for (int i = 0; std::getline(std::cin, text, '\0'); i++) {
    tokens.resize(3 * text.size() + 8);
    tokens.resize(llama_tokenize(vocabulary, text.data(), text.size(), tokens.data(), tokens.size(), true, true));
    printf("text%d =", i);
    for (llama_token token : tokens) printf(" %d", token);
    printf("\n");
  }

  printf("bytes = ");
  for (llama_token token = 0; token < size; token++) {
    char piece[256];
    int length = llama_token_to_piece(vocabulary, token, piece, sizeof piece, 0, false);
    for (int i = 0; i < length; i++) printf("%02x", piece[i] & 255);
    printf(token + 1 < size ? "," : "\n");
  }

  llama_context_params running = llama_context_default_params();
  running.n_ctx = 1024;
  running.n_threads = running.n_threads_batch = 1;
  running.flash_attn_type = LLAMA_FLASH_ATTN_TYPE_DISABLED;
  llama_context *context = llama_init_from_model(model, running);
  const int steps = 6;
  std::string chosen;
  for (int step = 0; step < steps; step++) {
    if (llama_decode(context, llama_batch_get_one(tokens.data(), tokens.size()))) return 1;
    float *logits = llama_get_logits_ith(context, -1);
    tokens = {llama_token(std::max_element(logits, logits + size) - logits)};
    chosen += " " + std::to_string(tokens[0]);
    if (step == 0 || step == steps - 1) {
      printf(step == 0 ? "firstLogits =" : "lastLogits =");
      for (int i = 0; i < size; i++) printf(" %.4f", logits[i]);
      printf("\n");
    }
  }
  printf("tokens =%s\n", chosen.c_str());
}
