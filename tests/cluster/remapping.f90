! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
! REDISTRIBUTE, REALIGN, INHERIT, and sections with strides as arguments.
module solvers
  implicit none
contains
  subroutine sweep_down(u)
    real(8) :: u(:, :)
    !HPF$ INHERIT u
    integer :: i, j
    ! CHECK: :[[@LINE+1]]: ranks
    do j = 1, size(u, 2)
      do i = 2, size(u, 1)
        u(i, j) = modulo(u(i, j) + u(i - 1, j), 16d0)
      end do
    end do
  end subroutine

  subroutine bump(v)
    real(8) :: v(:)
    !HPF$ DISTRIBUTE v(BLOCK)
    v(2:) = v(2:) + v(:size(v) - 1)
    call contiguous_bump(v, size(v))
  end subroutine

  subroutine contiguous_bump(v, n)
    integer :: n
    real(8) :: v(n)
    !HPF$ DYNAMIC, DISTRIBUTE(CYCLIC) :: v
    v = v + 1
    !HPF$ REDISTRIBUTE v(BLOCK)
    v = v*2
  end subroutine
end module

program remapping
  use solvers
  implicit none
  integer, parameter :: n = 24
  real(8) :: u(n, n), w(n, n), plain(n, n)
  real(8), allocatable :: x(:), y(:)
  integer, allocatable :: holders(:)
  ! CHECK: mapping of u
  ! CHECK: follow whatever mapping it has at run time
  !HPF$ DYNAMIC, DISTRIBUTE(*, BLOCK) :: u
  !HPF$ DYNAMIC, ALIGN WITH u :: w
  !HPF$ DYNAMIC x
  !HPF$ ALIGN y(:) WITH x(:)
  integer :: i, j, step
  forall (i=1:n, j=1:n) u(i, j) = mod(i*j, 5)
  w = 1
  plain = 2
  do step = 1, 3
    !HPF$ REDISTRIBUTE u(*, BLOCK)
    call sweep_down(u)
    !HPF$ REDISTRIBUTE u(BLOCK, *)
    do j = 2, n
      do i = 1, n
        u(i, j) = modulo(u(i, j) + u(i, j - 1) + w(i, j), 16d0)
      end do
    end do
    w = w + u
  end do
  !HPF$ REALIGN w(i, j) WITH u(j, i)
  w = w + transpose(u)
  !HPF$ REDISTRIBUTE (CYCLIC, CYCLIC(5)) :: u
  call sweep_down(u(n:1:-2, 3:20))
  call sweep_down(w(2:9, ::3))
  call sweep_down(plain(::2, ::2))
  call bump(u(5, :))
  call bump(w(:, 7))
  call bump(plain(3, :))
  print *, u, w, plain

  allocate (x(40), y(40), holders(40))
  x = [(i, i=1, 40)]
  holders = [(mod(i/3, 4) + 1, i=1, 40)]
  !HPF$ REDISTRIBUTE x(INDIRECT(holders))
  deallocate (holders)
  y = x*2
  x(2:) = x(2:) + y(:39)
  print *, x, sum(y)
end program
