! RUN: %narabi explain %s | FileCheck %s
! RUN: %compare %s
! Every kind of storage reaches a kernel, and storage that overlaps stays with the original loop.
module cases
  implicit none
  type :: particle
    real(8) :: place(3), mass
    integer :: tag
  end type
  type :: grid
    real(8), allocatable :: u(:, :)
    real(8), pointer :: v(:) => null()
    real(8) :: total = 0
  end type
contains
  subroutine components(q, blocks, k)
    type(particle), intent(inout) :: q(:)
    type(grid), intent(inout) :: blocks(:)
    integer, intent(in) :: k
    integer :: i, j
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do i = 1, size(q)
      q(i)%place(2) = q(i)%mass*q(i)%tag
    end do
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do j = lbound(blocks(k)%u, 2), 40
      do i = -1, 2000
        blocks(k)%u(i, j) = i + j
        blocks(k)%total = blocks(k)%total + blocks(k)%u(i, j)
      end do
    end do
    ! CHECK: :[[@LINE+1]]: unchanged
    do j = 1, size(blocks)
      if (allocated(blocks(j)%u)) blocks(j)%u(1, 1) = 0
    end do
    print *, sum(q%place(2)), blocks(k)%total
  end subroutine

  subroutine pointers(p, q, s)
    real(8), pointer, intent(in) :: p(:), q(:), s
    integer :: i
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do i = 1, size(p)
      p(i) = q(i)*0.5d0 + s
    end do
    ! CHECK: overlaps nothing else
  end subroutine

  subroutine optionals(n, x, w, unset)
    integer, intent(in) :: n
    real(8), intent(inout) :: x(n)
    real(8), intent(in), optional :: w(:)
    real(8), allocatable, intent(in) :: unset(:)
    integer :: i
    ! CHECK: :[[@LINE+1]]: {{.*}}threads
    do i = 1, n
      if (present(w)) x(i) = x(i) + w(i)
      if (allocated(unset)) x(i) = unset(i)
    end do
  end subroutine

  subroutine own_names(max, sum, int)
    integer, intent(in) :: max
    real(8), intent(in) :: sum(max)
    real(8), intent(out) :: int
    integer :: loc, nb_done
    int = 0
    nb_done = 2
    ! CHECK: :[[@LINE+1]]: {{.*}}reduction
    do loc = 1, max
      int = int + sum(loc)*nb_done
    end do
  end subroutine
end module

program storage
  use cases
  implicit none
  integer, parameter :: n = 80000
  type(particle) :: q(n)
  type(grid) :: blocks(2)
  real(8), target :: x(n + 1), y(n + 1), one = 1
  real(8) :: e(n + 1), f(n), s
  real(8), allocatable :: unset(:)
  integer :: i
  equivalence(e(2), f(1))
  q = [(particle(0, i, mod(i, 5)), i=1, n)]
  allocate (blocks(2)%u(-1:2000, 0:40))
  call components(q, blocks, 2)
  x = 1; y = 2
  call pointers(x(2:), y(:n), one)
  call pointers(x(2:), x(:n), one)
  call pointers(y(2:), x(:n), y(500))
  call optionals(n, x, unset=unset)
  call optionals(n, x, y, unset)
  print *, sum(x), sum(y)
  e = 1
  ! CHECK: :[[@LINE+1]]: {{.*}}threads
  do i = 1, n
    f(i) = e(i) + 1
  end do
  call own_names(n, e, s)
  print *, f(n), s
  call own_names(13, e, s)
  print *, s
end program
