module probe
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function probe_rank() bind(c)
      import
    end function
    integer(c_int) function probe_is_last_rank() bind(c)
      import
    end function
    subroutine probe_agree(text, bytes) bind(c)
      import
      character :: text(*)
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine probe_spread(matrix, element_bytes, rows, columns, dimension) bind(c)
      import
      type(*) :: matrix(*)
      integer(c_int), value :: element_bytes, rows, columns, dimension
    end subroutine
    subroutine probe_is_sparse(data, bytes) bind(c)
      import
      type(*) :: data(*)
      integer(c_size_t), value :: bytes
    end subroutine
  end interface
  ! Tests write what they have received here, and then call one of the subroutines below.
  character(2000) :: line
contains
  subroutine agree()
    call probe_agree(line, len(line, c_size_t))
  end subroutine

  subroutine show()
    call agree()
    print '(a)', trim(line)
  end subroutine
end module
