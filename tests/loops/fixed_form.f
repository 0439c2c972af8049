C RUN: %narabi explain %s | FileCheck %s
C RUN: %compare %s
C Labels, shared loop ends, jumps and implicit types survive splicing.
      PROGRAM FIXED
      PARAMETER (N=60000, M=3, PI=3.14159265, HALF=0.5)
      DIMENSION X(N), A(N,M)
      COMMON /WORK/ Y(N)
      F(U,V) = U*V + HALF
C CHECK: :[[@LINE+1]]: {{.*}}threads
      DO 10 I = 1, N                                                    SEQ00010
   10 X(I) = F(REAL(MOD(I,17)), SIN(PI/4))                              SEQ00020
      PRINT *, I, X(N)
      K = 0
   20 DO 30 I = 1, N
   30 Y(I) = MOD(I*7, 13) - K
      K = K + 1
      IF (K .LT. 3) GO TO 20
C CHECK: :[[@LINE+1]]: unchanged
      DO 40 J = 1, M
        PRINT *, J
C CHECK: :[[@LINE+1]]: {{.*}}threads
        DO 40 I = 1, N
          A(I,J) = 0
          IF (Y(I)) 40, 35, 37
   35     A(I,J) = 1
          GO TO 40
   37     A(I,J) = 2
   40 CONTINUE
      PRINT *, I, J, SUM(A), IBIG(N, Y)
      DO 50 J = 1, M
        PRINT *, A(1,J)
   50 A(:,J) = J
      J = 0
      DO 60 WHILE (J .LT. M)
        J = J + 1
   60 A(:,J) = A(:,J) + 1
      T = 0; DO I = 1, N; T = T + A(I,2); END DO; PRINT *, T
C CHECK: :[[@LINE+1]]: unchanged
      DO 80 I = 1, N
   70   Y(I) = Y(I) + 4
        IF (Y(I) .LT. 9) GO TO 70
   80 CONTINUE
C CHECK: A jump goes backwards
      PRINT *, SUM(Y)
      END

      FUNCTION IBIG(N, DX)
      DIMENSION DX(1)
      IBIG = 1
      DMAX = ABS(DX(1))
C CHECK: :[[@LINE+1]]: {{.*}}reduction
      DO 30 I = 2, N
        IF (ABS(DX(I)) .LE. DMAX) GO TO 30
        IBIG = I
        DMAX = ABS(DX(I))
   30 CONTINUE
      END
