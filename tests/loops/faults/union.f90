! RUN: %compare %s --quick -w -fdec-structure
! Members of a union share storage.
program p
  structure /s/
    union
      map
        integer a(100000)
      end map
      map
        integer b(100000)
      end map
    end union
  end structure
  record /s/ x
  x%a = 1
  do i = 2, 100000
    x%a(i) = x%b(i-1) + 1
  end do
  print *, x%a(100000)
end
