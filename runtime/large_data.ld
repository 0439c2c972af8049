/* Gives the large zeroed arrays a segment of their own, far from the heap. See large_data.cpp. */
SECTIONS
{
  .narabi_large_data 0x10000000000 (NOLOAD) :
  {
    HIDDEN(narabi_large_data_start = .);
    *(.lbss .lbss.* LARGE_COMMON)
    HIDDEN(narabi_large_data_end = .);
  }
}
INSERT AFTER .comment;
