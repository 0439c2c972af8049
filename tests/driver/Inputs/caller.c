#include <stdio.h>

double triangle(int n);

int main(void) {
  printf("total %.0f.\n", triangle(1000000));
  return 0;
}
