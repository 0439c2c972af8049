// Stands in for probe.cpp in the serial programs.
int probe_rank(void) {
  return 0;
}
int probe_is_last_rank(void) {
  return 1;
}
void probe_agree(void) {}
void probe_spread(void) {}
void probe_is_sparse(void) {}
