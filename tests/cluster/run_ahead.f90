! RUN: %narabi explain --mpi %s | FileCheck %s --implicit-check-not=drains
! RUN: %ranks %s --tolerance=1e-12
! RUN: %ranks %s --quick --fp=strict
! Convergence tests after pipelines. The error starts in one corner, so some ranks run ahead while others wait.
module sweeps
  implicit none
  integer, parameter :: n = 22
  real(8), parameter :: tolerance = 1d-3
  real(8) :: u(0:n + 1, 0:n + 1), grid(0:n + 1, 0:n + 1)
  !HPF$ DISTRIBUTE u(*, BLOCK)
  !HPF$ PROCESSORS square(2, 2)
  !HPF$ DISTRIBUTE grid(BLOCK, BLOCK) ONTO square
contains
  subroutine start(column)
    integer, intent(in) :: column
    u = 0
    u(0, column) = 50
    grid = u
  end subroutine

  subroutine counted(most, every)
    integer, intent(in) :: most, every
    real(8) :: change, largest
    integer :: step, i, j
    do step = 1, most
      largest = 0
      ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
      ! CHECK: A rank runs ahead
      do j = 1, n
        do i = 1, n
          change = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4 - u(i, j)
          u(i, j) = u(i, j) + 1.5d0*change
          largest = max(largest, abs(change))
        end do
      end do
      if (every > 0) then
        if (mod(step, every) == 0) print *, step, largest
      end if
      if (largest < tolerance) exit
    end do
    print *, step, largest, u(3, 3)
  end subroutine

  ! The paper's second figure: the reduction is a loop of its own, and the wavefront crosses a grid.
  subroutine separate
    real(8) :: error
    integer :: steps, i, j
    steps = 0
    error = 1
    do while (error > tolerance .and. steps < 90)
      do j = 1, n
        do i = 1, n
          grid(i, j) = (grid(i - 1, j) + grid(i, j - 1) + grid(i, j))/4
        end do
      end do
      grid(0, :) = grid(0, :)/2
      ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: maxval
      ! CHECK: A rank runs ahead
      error = maxval(abs(grid(1:n, 1:n)))
      steps = steps + 1
    end do
    print *, steps, error
  end subroutine

  subroutine norm
    real(8) :: change, squares
    integer :: steps, i, j
    logical :: converged
    steps = 0
    converged = .false.
    do while (.not. converged)
      squares = 0
      ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
      ! CHECK: A rank runs ahead
      do j = n, 1, -1
        do i = n, 1, -1
          change = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4 - u(i, j)
          u(i, j) = u(i, j) + change
          squares = squares + change**2
        end do
      end do
      steps = steps + 1
      converged = sqrt(squares/n**2) < tolerance
    end do
    print *, steps, squares
  end subroutine

  subroutine flag
    integer :: steps, i, j
    logical :: changed
    do steps = 1, 50
      changed = .false.
      ! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
      ! CHECK: A rank runs ahead
      do j = 1, n
        do i = 1, n
          if (max(u(i - 1, j), u(i, j - 1), u(i, j + 1)) - 3 > u(i, j)) then
            u(i, j) = max(u(i - 1, j), u(i, j - 1), u(i, j + 1)) - 3
            changed = .true.
          end if
        end do
      end do
      if (.not. changed) exit
    end do
    print *, steps, sum(u)
  end subroutine

  subroutine near_misses
    real(8) :: largest, total, history(5)
    integer :: step, j
    do step = 1, 5
      largest = 0
      ! CHECK: :[[@LINE+3]]: ranks, pipeline{{.*}}: do j
      ! CHECK-NOT: runs ahead
      ! CHECK: drains the pipeline
      do j = 1, n
        u(1:n, j) = (u(1:n, j - 1) + u(0:n - 1, j + 1) + 1)/3
        largest = max(largest, u(1, j))
      end do
      history(step) = largest
      if (largest < tolerance) exit
    end do
    print *, history
    do step = 1, 9
      total = 0
      ! The terms have both signs.
      ! CHECK: :[[@LINE+3]]: ranks, pipeline{{.*}}: do j
      ! CHECK-NOT: runs ahead
      ! CHECK: drains the pipeline
      do j = 1, n
        u(1:n, j) = (u(1:n, j - 1) + u(0:n - 1, j + 1) + 10 - j)/3
        total = total + u(1, j)
      end do
      if (total < 0) exit
    end do
    print *, step
    total = 1
    step = 0
    do while (total > tolerance)
      total = 0
      ! A later rank's NaN would end this loop.
      ! CHECK: :[[@LINE+3]]: ranks, pipeline{{.*}}: do j
      ! CHECK-NOT: runs ahead
      ! CHECK: drains the pipeline
      do j = 1, n
        u(1:n, j) = (u(1:n, j - 1) + u(0:n - 1, j + 1) + sqrt(n - step - j + 1d0))/3
        total = total + u(1, j)**2
      end do
      step = step + 1
    end do
    print *, step
  end subroutine
end module

program run_ahead
  use sweeps
  implicit none
  integer :: column
  do column = 1, n, 10
    call start(column)
    call counted(3, 0)
    call counted(200, 4)
    call separate
    call start(column)
    call norm
    call start(column)
    call flag
  end do
  call near_misses
end program
